"""Players' questions. Each has one module, from which its command, page and endpoint are made."""
