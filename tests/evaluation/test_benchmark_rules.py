"""The rules for landmarks and for pairs, on answers that are made up."""

import numpy as np

from facewright import Face
from facewright.train.benchmarks.benchmark import BenchmarkImage
from facewright.train.benchmarks.landmarks import LandmarkBenchmark
from facewright.train.benchmarks.verification import VerificationBenchmark
from facewright.train.evaluation.predictions import Predictions


def image(person, level=0):
    return BenchmarkImage(np.full((8, 8, 3), level, np.uint8), "", heads=[str(person)])


def judged(cosines, same, people, length=1):
    """The metrics of one fold of pairs with these cosines. None stands for a face that is not found."""
    vectors = {}
    for number, cosine in enumerate(cosines):
        vectors[2 * number] = np.array([length ** (number % 2), 0], np.float32)
        vectors[2 * number + 1] = None if cosine is None else np.array([cosine, np.sqrt(1 - cosine**2)], np.float32)
    images, pairs = [image(person) for person in np.repeat(people, 2)], np.arange(len(vectors)).reshape(-1, 2)
    benchmark = VerificationBenchmark("", "", images, pairs, np.array(same, bool), np.zeros(len(pairs), int))
    return benchmark.judge(vectors, []).metrics


def width(metrics, key):
    low, high = metrics["intervals"][key]
    return high - low


def test_faces_that_are_not_found_do_not_draw_the_threshold_to_their_cosine():
    metrics = judged([None] * 6 + [0.4, 0.5, 0.8, 0.9], [1, 1, 1, 0, 0, 0, 0, 0, 1, 1], range(10))
    assert (metrics["threshold"], metrics["accuracy"]) == (0.5, 0.7)


def test_the_length_of_an_embedding_plays_no_part():
    assert judged([0.9, 0.2, 0.8, 0.3], [1, 0, 1, 0], range(4), length=20)["accuracy"] == 1


def test_the_pairs_of_one_person_are_not_independent():
    cosines, same = [0.1] * 20 + [0.9, 0.5] * 40, [1] * 20 + [1, 0] * 40  # all errors are in the first twenty
    apart, bunched = (judged(cosines, same, people) for people in (range(100), np.arange(100) // 20))
    assert apart["accuracy"] == bunched["accuracy"] == 0.8
    assert width(bunched, "accuracy") > 3 * width(apart, "accuracy")


def test_the_landmarks_of_one_person_are_not_independent():
    def place(pixels):
        return [Face((0, 0, 8, 8), 1, landmarks=((float(pixels.flat[0]), 0.0),) * 68)]

    def scored(people):
        images = [image(person, level) for person, level in zip(people, np.arange(100) // 20, strict=True)]
        benchmark = LandmarkBenchmark("", "", images, np.zeros((100, 68, 2)), np.full(100, 100))
        return benchmark.score(Predictions("", place), 1).metrics

    apart, bunched = scored(range(100)), scored(np.arange(100) // 20)
    assert apart["error"] == bunched["error"] == 2
    assert width(bunched, "error") > 5 * width(apart, "error")
