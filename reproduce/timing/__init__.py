"""What `speed.sh` and `scale.sh` measure, and the yardsticks that they measure it by."""
