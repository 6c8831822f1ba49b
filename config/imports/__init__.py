"""The parts of an import that span the apps."""
