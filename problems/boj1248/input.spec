# Some sequence must have these signs. A spec cannot say that, so validator.rs does.
n
signs

where
  1 <= n <= 10
  signs is [-+0]{n * (n + 1) / 2}
