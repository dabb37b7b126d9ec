create or replace package jp_grain authid current_user as

  /**
   * The option grain, which rounds every scaled number to a multiple of itself.
   *
   * A column of whole numbers, such as age, lays the rows out in sheets. In a large table a row's nearest neighbours
   * are all in its own sheet, so no link joins one age to the next. Once the other columns are as coarse, the rows
   * that crowd a sheet are one point, and the lists reach across.
   */

  /** SQL for a scaled value, rounded as the dataset's options say. */
  function rounded_sql(p_dataset in jp_dataset_data%rowtype, p_value in varchar2) return varchar2;

  /**
   * Adds a grain to the dataset's options, and records it, if they have none and the rows lie in crowded sheets.
   *
   * @param p_features    the numbers and dates, with their scaling
   * @param p_copy        their values before scaling, as jp_scaling takes them
   * @param p_least_step  a distance between sheets that something else makes, such as a category of little weight
   */
  procedure choose(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_features in jp_scaling.t_features,
    p_copy in clob,
    p_row_count in number,
    p_least_step in binary_double default 0d
  );

end jp_grain;
/
