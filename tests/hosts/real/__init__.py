"""Checks on the real hosts, for `script/test-hosts`. They are too heavy for `script/test`."""
