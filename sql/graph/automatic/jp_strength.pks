create or replace package jp_strength authid current_user as

  /**
   * Weighs each link, so that links in different parts of the data can be compared. Everything here commits.
   *
   * A link's strength is the logarithm of the density around it times the share of its two lists that is common.
   * Shared counts alone show gaps and necks, but not a thinning out that is gradual at the scale of one list.
   *
   * Strengths are whole numbers, so their sums do not depend on the order of rows.
   */

  /** What a factor of e adds to a strength or a density. */
  c_unit constant pls_integer := 1000;

  /**
   * Fills jp_work_radii from jp_work_neighbours, whose lists hold up to p_k.
   *
   * @return the number of directions in which the points spread locally: 1 .. 16, to one decimal place
   */
  function measure_lists(p_dataset in jp_dataset_data%rowtype, p_k in pls_integer) return number;

  /**
   * Fills jp_work_groups with every point and its piece. While a piece has fewer than p_least_points points or
   * p_least_rows rows, it joins the piece that its strongest link leads to, if there is one.
   * Reads jp_work_links, jp_work_neighbours and jp_work_radii. Fills jp_work_heights.
   *
   * @return the table that holds the strongest link between each two pieces
   */
  function form_pieces(
    p_dataset in jp_dataset_data%rowtype,
    p_k in pls_integer,
    p_dimension in number,
    p_least_points in pls_integer,
    p_least_rows in number
  ) return varchar2;

  /** Joins the groups of jp_work_groups that jp_work_edges connects. */
  procedure join_groups(p_dataset in jp_dataset_data%rowtype);

end jp_strength;
/
