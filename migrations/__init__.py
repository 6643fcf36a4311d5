"""Alembic's scripts. A revision is the file `versions/NNNN_subject.py`, numbered in order."""
