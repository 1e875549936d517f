"""Verification on any labelled images whose faces have names."""

import numpy as np

from facewright.train.benchmarks.benchmark import Benchmark, BenchmarkImage, BenchmarkResult
from facewright.train.benchmarks.verification import VerificationBenchmark
from facewright.train.evaluation.evaluated import Evaluated


def verify_named_faces(test: Evaluated) -> tuple[Benchmark, BenchmarkResult] | None:
    """Judge pairs of the named faces in a `test` by LFW's rule, unless there are no embeddings or no such pairs."""
    faces = [face for face in test.detections.faces if face.name]
    if not any(face.embedding for face in faces):
        return None
    files = test.cases.files()
    images = [BenchmarkImage(files[face.image][0], files[face.image][0].name, heads=[str(face.name)]) for face in faces]
    if (benchmark := VerificationBenchmark.among("verification", "pairs of the named faces", images)) is None:
        return None
    vectors = {
        index: np.array(face.embedding, np.float32) if face.embedding and face.score >= test.threshold else None
        for index, face in enumerate(faces)
    }
    return benchmark, benchmark.judge(vectors, test.detections.unreadable)
