digit[3][3]

where
  1 <= digit <= 9
