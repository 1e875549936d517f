"""Eyes, teeth and the inside of the mouth."""
