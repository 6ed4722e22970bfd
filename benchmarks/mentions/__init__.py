"""What `tan-ntm fit` says that texts mention, in what tone, and under which names."""
