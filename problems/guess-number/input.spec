# Only the interactor reads this.
n secret

where
  1 <= secret <= n <= 1e9
