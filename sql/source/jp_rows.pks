create or replace package jp_rows authid current_user as

  /**
   * The steps from a source's rows to stored points that every kind of source shares:
   * copy_source, then store_all, which is made of the steps after it. Everything here commits.
   */

  /** The columns of a points table, as CREATE TABLE takes them. */
  function point_columns(p_dimensions in pls_integer) return clob;

  /**
   * Reads the source in one statement, so that it is seen at one moment, and checks its keys.
   *
   * @param  p_values  SQL for the values to copy, over table alias s, separated by commas
   * @param  p_into    an empty work table of row_order number(18), row_key varchar2(4000), then those values
   * @return the number of rows
   * @throws jp_error.c_bad_key, c_too_few_rows
   */
  function copy_source(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_values in clob,
    p_into in varchar2,
    p_least_rows in pls_integer default 2,
    p_keys_repeat in boolean default false
  ) return number;

  /** @throws jp_error.c_too_few_rows if a source that needs 2 rows has fewer; p_least_rows is 0 or 2 */
  procedure check_count(p_row_count in number, p_least_rows in pls_integer);

  /**
   * Fills jp_work_rows. Rows with equal values share a point_id, from 1 in the order of the values.
   *
   * @param p_query  SQL that selects row_order, row_key, x1 .. x<p_dimensions> for the rows that take part
   */
  procedure number_points(p_query in clob, p_dimensions in pls_integer);

  /** Adds to jp_work_rows, with no point, the rows of p_copy that it lacks, and returns how many. They end as noise. */
  function add_skipped(p_copy in varchar2) return number;

  /**
   * Stores p_dataset, with its counts set, as the dataset of the run in progress, and jp_work_rows as its rows.
   *
   * @throws jp_error.c_too_few_rows if there are not two points
   */
  procedure store(p_dataset in out nocopy jp_dataset_data%rowtype);

  /** After store, creates the table that p_dataset.points_table names and fills it from number_points' query. */
  procedure store_points(p_dataset in jp_dataset_data%rowtype, p_query in clob);

  /** As store_points, but into a table that is there and empty. p_dataset's counts are those of jp_work_rows. */
  procedure fill_points(p_dataset in jp_dataset_data%rowtype, p_query in clob);

  /**
   * number_points, add_skipped with a notice, store and store_points.
   *
   * @param p_all_rows  a work table with the row_order and row_key of all p_row_count rows
   * @param p_lack      what a skipped row has, gaps apart, such as 'no words'
   */
  procedure store_all(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_query in clob,
    p_all_rows in varchar2,
    p_row_count in number,
    p_lack in varchar2
  );

  /** An empty work table shaped like the dataset's points table. p_purpose names it, as in jp_work.shaped_table. */
  function empty_table(p_dataset in jp_dataset_data%rowtype, p_purpose in varchar2) return varchar2;

  /**
   * Copies some of a dataset's points to an empty_table, and returns its name.
   *
   * @param p_ids  SQL that selects their point_id values
   */
  function subset(p_dataset in jp_dataset_data%rowtype, p_purpose in varchar2, p_ids in varchar2) return varchar2;

end jp_rows;
/
