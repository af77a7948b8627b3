"""Work as database rows. Celery delivers; the database remembers."""
