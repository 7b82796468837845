"""A concolic tester for closed-source Android apps."""
