from facewright.train.networks.thread_count import ThreadCount


def seconds_for(steps, free_cores, most=8):
    """The time of so many steps, each of which takes 1 s on one thread, and 12 s if a thread has no core."""
    threads, total = ThreadCount(most), 0
    for step in range(steps):
        seconds = 1 / threads.current if threads.current <= free_cores(step) else 12
        total += seconds
        threads.update(seconds)
    return total


def test_an_idle_machine_keeps_all_threads_through_a_hiccup():
    threads, used = ThreadCount(8), []
    for seconds in (3, 1, 1, 5, 0.2, 5, 0.2, 0.2):
        used.append(threads.current)
        threads.update(seconds)
    assert used == [1, 1, 1, 8, 8, 8, 8, 8]


def test_a_busy_machine_is_little_slower_than_its_free_cores():
    assert seconds_for(20_000, lambda step: 1) < 1.1 * 20_000
    assert seconds_for(20_000, lambda step: 5) < 1.1 * 20_000 / 4


def test_all_threads_return_when_the_machine_is_free_again():
    assert seconds_for(20_000, lambda step: 1 if step < 10 else 2, most=2) < 0.55 * 20_000
