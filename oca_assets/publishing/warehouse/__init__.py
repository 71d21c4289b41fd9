"""A release as real tables: in a file to hand on, in a local database, or in MotherDuck."""
