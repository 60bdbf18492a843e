"""Making, changing and deleting a teacher's assignments."""
