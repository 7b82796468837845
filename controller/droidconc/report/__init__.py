"""The HTML report and the JUnit file. Both are made from run folders alone."""
