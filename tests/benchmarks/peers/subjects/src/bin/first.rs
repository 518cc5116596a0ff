//! Registers the handlers once, and prints the microseconds and the peak heap bytes that it took.

include!(env!("SUBJECT"));

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() {
    let start = std::time::Instant::now();
    let _registered = std::hint::black_box(register());
    println!("{} {}", start.elapsed().as_micros(), HEAP.peak_usage());
}
