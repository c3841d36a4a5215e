t
repeat t
  digit[9]

where
  1 <= t <= 50
  1 <= digit <= 9
