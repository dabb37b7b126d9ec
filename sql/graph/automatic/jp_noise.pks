create or replace package jp_noise authid current_user as

  /**
   * Decides, for the groups in jp_work_groups, which points belong where and which are noise, and leaves there the
   * points that are in a cluster. Reads jp_work_neighbours and jp_work_radii. Commits.
   *
   * A point in a group of fewer than p_min_size rows joins the cluster that most of its list is in.
   * A point that is far sparser than the rest of its cluster is noise.
   *
   * @param p_drop_background  whether a sparse group that fills the space between clusters is noise too
   */
  procedure sort_out(p_dimension in number, p_min_size in number, p_drop_background in boolean);

end jp_noise;
/
