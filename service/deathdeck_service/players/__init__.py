"""The people and programs in matches: who they are, their lists, quick play and ratings."""
