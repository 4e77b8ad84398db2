"""Where files are kept: a folder or a bucket. Both offer what `jobs.files` needs."""
