"""The screens. They read and change a `Workbench`, and keep no state that a reload would lose."""
