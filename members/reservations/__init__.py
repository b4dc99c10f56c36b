"""What members tell each other's plans: claims on stock and room, past trades, and marks."""
