"""Reading and writing photos and video, augmenting images, and drawing on them."""
