// Subgroups in HIP. A wavefront has 64 lanes on AMD's CDNA and 32 on RDNA, and threads fill them in order.
FN uint subgroup_lane() { return local_id() & (wavefront_width() - 1); }
FN bool subgroup_first() { return subgroup_lane() == 0; }

FN uint subgroup_sum(uint value) {
  if (wavefront_width() == 64) value += value_of_lane(value, subgroup_lane() ^ 32);
  for (uint distance = 16; distance > 0; distance /= 2)
    value += value_of_lane(value, subgroup_lane() ^ distance);
  return value;
}
