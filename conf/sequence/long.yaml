# Twenty seconds of video in place of each still.
frames: 600
