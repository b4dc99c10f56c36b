"""Routes and trades: `forms` takes a question, and `answers` says what comes back."""
