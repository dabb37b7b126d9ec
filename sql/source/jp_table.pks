create or replace package jp_table authid current_user as

  /** What the dictionary says of a source: its columns, its key and its features. */

  c_most_features constant pls_integer := 900;

  /**
   * family is number, text, date or other. declared_type is as CAST takes it. For treatment, see jp_columns.
   * The elements of a VECTOR column V count as number columns named V[1], V[2] and so on.
   */
  type t_column is record (
    column_name varchar2(128),
    family varchar2(10),
    declared_type varchar2(128),
    treatment varchar2(20),
    vector_name varchar2(128),
    element_number pls_integer
  );
  type t_columns is table of t_column index by pls_integer;
  type t_table is record (owner varchar2(128), table_name varchar2(128), column_list t_columns);

  /**
   * @param  p_source  [schema.]name of a table, view or synonym, each part plain or in double quotes
   * @throws jp_error.c_bad_name, c_unknown_source
   */
  function described(p_source in varchar2) return t_table;

  /** The table's name, ready for SQL. */
  function name_sql(p_table in t_table) return varchar2;

  /** As name_sql, but such that element_sql can read an element of a VECTOR column from it, under the alias s. */
  function rows_sql(p_table in t_table) return varchar2;
  function element_sql(p_element in t_column) return varchar2;

  /**
   * The column that p_name means. In double quotes it must match exactly. Otherwise case does not matter.
   *
   * @param  p_argument  what a message calls it
   * @throws jp_error.c_unknown_column
   */
  function column_named(p_table in t_table, p_argument in varchar2, p_name in varchar2) return t_column;

  /**
   * The column p_id. If that is null, the one-column primary key, or else a column named ROW_ID or ID.
   * Rows have no order of their own, so their positions cannot serve.
   *
   * @throws jp_error.c_unknown_column, c_bad_key
   */
  function key_of(p_table in t_table, p_id in varchar2) return t_column;

  /** SQL for the key of table alias s as a row_key, and for a row_key as the key again. */
  function key_text_sql(p_key in t_column) return varchar2;
  function key_value_sql(p_declared_type in varchar2, p_row_key in varchar2) return varchar2;

  /**
   * p_columns in the order given, or else every column but the one named p_key_name; less p_exclude.
   *
   * @throws jp_error.c_unknown_column, c_bad_argument
   */
  function columns_but(p_table in t_table, p_key_name in varchar2, p_columns in varchar2, p_exclude in varchar2)
    return t_columns;

  /**
   * p_columns in the order given, or else every column but the key, ROW_ID and ID; less p_exclude.
   * A VECTOR column gives its elements, which takes a pass over the rows to count them.
   *
   * @throws jp_error.c_unknown_column, c_bad_argument, c_bad_value, c_too_large
   */
  function features_of(p_table in t_table, p_key in t_column, p_columns in varchar2, p_exclude in varchar2)
    return t_columns;

end jp_table;
/
