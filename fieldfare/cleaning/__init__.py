"""Doubts about records. Cleaning flags them, and never deletes or rewrites one."""
