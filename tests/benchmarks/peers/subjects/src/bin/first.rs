//! Registers and lists the handlers once, and prints the microseconds and the peak heap bytes that it took.

include!(env!("SUBJECT"));

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() {
    let began = std::time::Instant::now();
    let _started = std::hint::black_box(start());
    println!("{} {}", began.elapsed().as_micros(), HEAP.peak_usage());
}
