"""UEX's read API, served at /2.0/ from the replies that syncs have stored."""
