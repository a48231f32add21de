import tracemalloc

import statdrill
from statdrill.record.packing import pack, unpack


def test_a_packed_problem_takes_no_more_memory_than_its_length():
    problem = statdrill.draw("simple-slopes", seed=1)
    assert unpack(pack(problem)) == problem
    tracemalloc.start()
    try:
        packed = [pack(problem) for _ in range(100)]
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 1.5 * sum(map(len, packed))
