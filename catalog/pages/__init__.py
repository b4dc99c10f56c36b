"""What the pages of goods and places show, in the admin and on the players' site alike."""
