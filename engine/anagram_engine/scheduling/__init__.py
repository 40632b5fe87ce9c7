"""How the `executor` shares out the machine: whose turn it is, and the models' passes."""
