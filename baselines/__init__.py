"""The methods that the paper compares against, one file each. They are not part of the wheel."""
