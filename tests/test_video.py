"""Videos as cameras, editors and broken downloads leave them."""

import json
import resource
import select
import signal
import socket
import struct
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import av
import numpy as np
import pytest
from PIL import Image

from facewright import InputError, read_image
from facewright.cli import main
from facewright.media.video import open_video

FRAMES = 40
KINDS = [
    ("mp4", "libx264"),
    ("mov", "mpeg4"),
    ("mkv", "libx264"),
    ("webm", "libvpx-vp9"),
    ("avi", "mpeg4"),
    ("mts", "libx264"),
    ("mpg", "mpeg2video"),
    ("wmv", "wmv2"),
]


def record(path, images, codec="mpeg4", times=None, aspect=None):
    """`times` are in frames at 25 a second. MP4 hides those below 0 behind an edit list."""
    options = {"movflags": "faststart"} if path.suffix in (".mp4", ".mov") else {}
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, 25, {"g": "10", "b": "2M"})
        stream.height, stream.width = images[0].shape[:2]
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        for image, time in zip(images, times or range(len(images)), strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
            frame.pts = time
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def noise(count=FRAMES):
    return list(np.random.default_rng(0).integers(256, size=(count, 48, 64, 3), dtype=np.uint8))


def read(path):
    """The frames, and the message if reading ends in an error."""
    frames = []
    try:
        with open_video(path) as video:
            frames.extend(video.frames())
    except InputError as error:
        return frames, str(error)
    return frames, None


@pytest.fixture
def photo(people):
    return read_image(people / "Ada/front.jpg")


@pytest.fixture
def boxes(capsys):
    def run(*arguments):
        assert main(["detect", "--json", *map(str, arguments)]) == 0
        return np.array([json.loads(line)["faces"][0]["box"] for line in capsys.readouterr().out.splitlines()])

    return run


@pytest.mark.parametrize(("suffix", "codec"), KINDS)
def test_a_whole_video_gives_every_frame_and_a_cut_one_an_error(tmp_path, suffix, codec):
    clip = record(tmp_path / f"clip.{suffix}", noise(), codec)
    frames, error = read(clip)
    assert ([frame.number for frame in frames], error) == (list(range(FRAMES)), None)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 2 // 3 + 1])
    frames, error = read(clip)
    assert FRAMES // 4 < len(frames) < FRAMES
    assert error.startswith(f"{clip}: the video")


@pytest.mark.parametrize(
    ("suffix", "form", "codec", "step"), [("ts", "mpegts", "mp2", 188), ("wmv", "asf", "wmav2", 1)]
)
def test_a_streamed_recording_with_sound_is_whole_until_it_is_cut(tmp_path, suffix, form, codec, step):
    chunks = []
    with av.open(SimpleNamespace(write=lambda data: chunks.append(bytes(data))), "w", form) as container:
        video, sound = container.add_stream("mpeg4", 25), container.add_stream(codec, 44100)
        video.width, video.height, sound.bit_rate = 64, 48, 320_000
        for number in range(FRAMES):
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "rgb24")))
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 2 * 1764), np.int16), "s16", "stereo")
            silence.sample_rate, silence.pts = 44100, 1764 * number
            container.mux(sound.encode(silence))
        container.mux(video.encode() + sound.encode())
    (clip := tmp_path / f"clip.{suffix}").write_bytes(data := b"".join(chunks))
    frames, error = read(clip)
    assert (len(frames), error) == (FRAMES, None)
    clip.write_bytes(data[: (len(data) // 2 // step + 3) * step])
    assert "breaks off" in read(clip)[1]


def test_a_trimmed_video_is_whole(tmp_path):
    frames, error = read(record(tmp_path / "clip.mp4", noise(), times=range(-15, FRAMES - 15)))
    assert (len(frames), error) == (FRAMES - 15, None)


def test_damage_in_the_middle_is_reported_and_later_frames_are_kept(tmp_path):
    clip = record(tmp_path / "clip.mp4", noise(), "libx264")
    data = bytearray(clip.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 6000] = bytes(6000)
    clip.write_bytes(data)
    frames, error = read(clip)
    assert "damaged at frame" in error
    assert frames[-1].time_s == Fraction(FRAMES - 1, 25)


def test_a_cut_video_prints_its_frames_and_fails(tmp_path, capsys):
    clip = record(tmp_path / "clip.mkv", noise())
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    assert main(["detect", str(clip)]) == 1
    output = capsys.readouterr()
    assert f"breaks off after {len(output.out.splitlines())} frames" in output.err


def test_pixels_that_are_not_square_are_stretched(tmp_path, photo, boxes):
    narrow = np.array(Image.fromarray(photo).resize((photo.shape[1] // 2, photo.shape[0])))
    clips = record(tmp_path / "a.mp4", [photo]), record(tmp_path / "b.mp4", [narrow], aspect=Fraction(2))
    square, stretched = boxes(*clips)
    assert stretched == pytest.approx(square, abs=4)


@pytest.mark.parametrize(("turns", "matrix"), [(1, (0, 1, -1, 0)), (2, (-1, 0, 0, -1)), (3, (0, -1, 1, 0))])
def test_a_phones_video_is_turned_upright(tmp_path, photo, turns, matrix):
    data = record(tmp_path / "made.mp4", [np.rot90(photo, turns)]).read_bytes()
    start, (a, b, c, d) = data.index(b"tkhd") + 44, (value << 16 for value in matrix)  # the track's matrix
    (clip := tmp_path / "IMG 1.MOV").write_bytes(data[:start] + struct.pack(">5i", a, b, 0, c, d) + data[start + 20 :])
    assert np.abs(read(clip)[0][0].pixels.astype(int) - photo).mean() < 4


def test_a_drawn_video_keeps_its_frames_and_their_times(tmp_path, photo, boxes):
    images = [np.roll(photo, shift, axis=1) for shift in (0, 10, 20)]
    clip = record(tmp_path / "clip.mp4", images, times=[0, 1, 9])
    assert np.diff(boxes(clip, "--draw", tmp_path / "marked")[:, 0]) == pytest.approx([10, 10], abs=3)
    frames, error = read(tmp_path / "marked/clip.mp4")
    assert ([25 * frame.time_s for frame in frames], error) == ([0, 1, 9], None)


@pytest.mark.parametrize("name", ["clip.mp4", "photo.png"])
def test_a_full_disk_leaves_no_part_of_a_copy(tmp_path, boxes, photo, name):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    record(tmp_path / "clip.mp4", [photo] * 3)
    Image.fromarray(photo).save(tmp_path / "photo.png")
    boxes(tmp_path / name)  # so that nothing is left to compile
    command = [sys.executable, "-m", "facewright", "detect", tmp_path / name, "--draw", tmp_path / "marked"]
    run = subprocess.run(command, preexec_fn=limit_files, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, f"facewright: {tmp_path / 'marked' / name}: File too large\n")
    assert list((tmp_path / "marked").iterdir()) == []


def test_a_playlist_saved_as_a_video_is_not_followed(tmp_path, refusal):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "a.mp4").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        assert "a.mp4: not a video" in refusal("detect", tmp_path / "a.mp4")
        assert select.select([server], [], [], 0)[0] == []
