"""Reading what customers attach: the words of a voice note, the text of a picture or a PDF."""
