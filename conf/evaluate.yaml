out: null  # a new folder under outputs/
jobs: null  # one worker for each core

model: null  # a detector, a landmark model, an embedder or an identifier; by default the shipped detector
predictions: null  # in place of a model, a file of its faces: lines as `detect --json` prints them, or COCO results
detector_path: null  # finds the faces for another kind of model; by default an identifier's own, or the shipped one
landmarks: null  # a landmark model; by default the detector's own, or else the one that comes with Facewright
data: null  # a rendered dataset, a COCO file, a folder of photos for each person, or WIDER FACE, 300-W or LFW

split: null  # of a dataset or an export; by default test, or else validation
category: null  # the COCO category that holds the faces; by default `face`, or the only one
images: {path: null}  # the folder that a COCO file's names start from; by default it is looked for near the file

min_face: null  # the smallest box to look for, in pixels; by default it follows the labels, and is 40 without boxes
threshold: 0  # the score at which a face counts as found; curves and AP go down to −1 in any case
name_threshold: 0  # the score at which a face is named
