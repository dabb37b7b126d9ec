create or replace package jp_install authid current_user as

  /**
   * The record of what the toolkit has made in this schema, and its settings. An object is the
   * toolkit's only if it is on that record, whatever its name, so a user's object is never adopted,
   * replaced or dropped. Depends on no other package. Every procedure here commits.
   */

  c_bad_setting constant pls_integer := -20090;
  c_name_taken constant pls_integer := -20091;
  c_cannot_install constant pls_integer := -20092;
  c_not_confirmed constant pls_integer := -20093;

  /** The installed release, such as '0.1.0'; null while an installation is unfinished. */
  function installed_release return varchar2;

  /** A setting's value, or null. */
  function setting(p_name in varchar2) return varchar2;

  /**
   * Changes a setting for every session. A null p_value restores the default.
   *
   * @param  p_name  parallel (a degree, 1 to 4096), tablespace or index_tablespace (for new objects)
   * @throws c_bad_setting
   */
  procedure configure(p_name in varchar2, p_value in varchar2);

  /** ' tablespace "NAME"' for a permanent table or its index, or null for the user's default. */
  function storage_clause(p_object_type in varchar2 default 'TABLE') return varchar2;

  /**
   * One DDL statement of a migration. Does nothing if it has been run, and resumes if it failed or
   * was interrupted. Adds the tablespaces to a create table or create index statement, and locks
   * the statistics of a permanent table while it has none.
   *
   * @throws c_name_taken, also if another step has created an object of that name
   */
  procedure step(p_step in varchar2, p_ddl in varchar2);

  /**
   * Creates a table, index or view at run time, and records it. If the toolkit has made it already,
   * in any session, only "or replace" has an effect. The caller adds storage_clause.
   *
   * @throws c_name_taken
   */
  procedure create_object(p_ddl in clob);

  /**
   * Records an object that the caller is about to create. Here and below, a name is written as in SQL:
   * plain, or in double quotes.
   *
   * @param  p_object_type  package, view, table or job
   * @throws c_name_taken
   */
  procedure claim(p_object_type in varchar2, p_name in varchar2);

  /** Claims each of the toolkit's own packages or views, given as names with white space between. */
  procedure expect(p_object_type in varchar2, p_names in varchar2);

  /** Whether the name is on the record. */
  function owns(p_name in varchar2) return boolean;

  /** Whether the schema has an object of this name, spelt as in the dictionary. It need not be the toolkit's. */
  function is_in_use(p_object in varchar2) return boolean;

  /** Whether the toolkit has made a table of this name. One query, where create_object takes several. */
  function has_table(p_name in varchar2) return boolean;

  /** Drops one of the toolkit's objects. Does nothing if the name is not on the record. */
  procedure drop_object(p_name in varchar2);

  /** The recorded packages, views and stored tables that are missing or do not compile, or null. */
  function broken_objects return varchar2;

  /**
   * Ends an installation.
   *
   * @throws c_cannot_install if broken_objects lists anything
   */
  procedure finish;

  /**
   * Drops everything on the record. uninstall.sql then drops this package and the record.
   *
   * @param  p_answer  must be 'yes', since stored results go too
   * @throws c_not_confirmed
   */
  procedure remove_all(p_answer in varchar2);

end jp_install;
/
