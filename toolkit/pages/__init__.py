"""What any page is made of, in the admin or outside it."""
