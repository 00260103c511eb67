"""Every mitigation method on public data, beside its AIF360 or Fairlearn counterpart."""
