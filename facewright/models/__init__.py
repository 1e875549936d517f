"""What runs on a photo, and the model files. Nothing here imports training code."""
