"""Where records come from: UEX over HTTP, or a folder of its replies."""
