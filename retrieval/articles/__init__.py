"""Documents as people read them: in the editor's preview, the inbox and the help centre."""
