"""Users, their roles, and what the other apps need to guard their pages."""
