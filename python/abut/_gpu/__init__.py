"""What abut.cuda and `device="cuda"` are built from."""
