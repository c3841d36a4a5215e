r c

where
  1 <= r, c <= 8

where book
  r, c <= 4
