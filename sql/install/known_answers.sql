-- The second part of doctor.sql. Each method has at least one call of expect at the end of this file.
declare
  c_name constant varchar2(128) := 'JP_DOCTOR_' || upper(regexp_replace(dbms_session.unique_session_id, '\W'));
  c_run_name constant varchar2(128) := jp_scratch.run_name('doctor');
  l_faults pls_integer := 0;

  procedure create_source(p_columns in varchar2, p_rows in varchar2) is
    l_rows constant jp_names.t_list := jp_names.split('rows', p_rows, ';');
  begin
    jp_scratch.create_table(c_name, 'create table ' || c_name || ' (' || p_columns || ')' || jp_install.storage_clause);
    for i in 1 .. l_rows.count loop
      execute immediate 'insert into ' || c_name || ' values (' || l_rows(i) || ')';
    end loop;
  end create_source;

  function labels return varchar2 is
    l_labels varchar2(32767);
  begin
    for l_row in (select l.cluster_id from jp_labels l where l.run_name = c_run_name order by l.row_order) loop
      l_labels := l_labels || ' ' || to_char(l_row.cluster_id);
    end loop;
    return ltrim(l_labels);
  end labels;

  procedure tidy is
  begin
    jp_scratch.discard_run('doctor');
    jp_scratch.release_table(c_name);
  end tidy;

  -- p_rows are SQL values, with a semicolon between rows. p_labels are the cluster ids, in the order of the key.
  procedure expect(
    p_method in varchar2,
    p_procedure in varchar2,
    p_arguments in varchar2,
    p_columns in varchar2,
    p_rows in varchar2,
    p_labels in varchar2
  ) is
    l_found varchar2(32767);
  begin
    begin
      create_source(p_columns, p_rows);
      execute immediate 'begin ' || p_procedure || q'[(p_name => :run_name, p_source => :source_name, p_id => 'id', ]'
        || p_arguments || '); end;' using c_run_name, c_name;
      l_found := labels;
    exception
      when others then
        rollback;
        l_found := sqlerrm;
    end;
    tidy;
    if l_found = p_labels then
      dbms_output.put_line('ok      ' || rpad('method ' || p_method, 22) || 'gives the known answer');
    else
      dbms_output.put_line('FAILED  ' || rpad('method ' || p_method, 22) || 'gives ' || l_found || ' for ' || p_labels);
      l_faults := l_faults + 1;
    end if;
  end expect;
begin
  -- Only 0, 1 and 3 are in each other's lists of two.
  expect(
    p_method => 'jp',
    p_procedure => 'jp.run',
    p_arguments => 'p_k => 2, p_min_shared => 1, p_min_size => 1',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 3; 4, 7; 5, 15; 6, 31',
    p_labels => '1 1 1 2 3 4'
  );

  -- The mutual lists of two make a chain 0 - 1 - 2.1 - 3.3, whose ends are borders. Nothing lists 50.
  expect(
    p_method => 'snn',
    p_procedure => 'jp_snn.run',
    p_arguments => 'p_k => 2, p_min_shared => 0, p_min_points => 3',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2.1; 4, 3.3; 5, 50',
    p_labels => '1 1 1 1 0'
  );

  -- Four baskets in a ring. Opposite ones share no item but both neighbours, and adjacent ones share no neighbour.
  expect(
    p_method => 'rock',
    p_procedure => 'jp_rock.run',
    p_arguments => 'p_theta => 0.3, p_clusters => 2',
    p_columns => 'id number(9), one varchar2(1), other varchar2(1)',
    p_rows => q'[1, 'a', 'b'; 2, 'c', 'b'; 3, 'c', 'd'; 4, 'a', 'd']',
    p_labels => '1 2 1 2'
  );

  -- The only weak cut is the one across the gap.
  expect(
    p_method => 'chameleon',
    p_procedure => 'jp_chameleon.run',
    p_arguments => 'p_k => 2, p_clusters => 2',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 0; 3, 1; 4, 100; 5, 101; 6, 103',
    p_labels => '1 1 1 2 2 2'
  );

  -- Within 2 of each other are two triangles and a row alone. A triangle's connectivity, 2, exceeds half its rows.
  expect(
    p_method => 'hcs',
    p_procedure => 'jp_hcs.run',
    p_arguments => 'p_radius => 2',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 10; 5, 11; 6, 12; 7, 50',
    p_labels => '1 1 1 2 2 2 0'
  );

  -- Distances are either at most 2 or at least 98, so the two Gaussians are those of the two triangles and the rest.
  expect(
    p_method => 'click',
    p_procedure => 'jp_click.run',
    p_arguments => 'p_min_size => 3',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 100; 5, 101; 6, 102',
    p_labels => '1 1 1 2 2 2'
  );

  -- Only 1 and 11 have three rows within 1. The rows beside them are borders, and 50 is near no core.
  expect(
    p_method => 'dbscan',
    p_procedure => 'jp_dbscan.run',
    p_arguments => 'p_eps => 1, p_min_points => 3',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 10; 5, 11; 6, 12; 7, 50',
    p_labels => '1 1 1 2 2 2 0'
  );

  -- 3 is nearest to 1, and 6 and 7 to each other, so the gap of 3 is not crossed. The nearest to 50 is too far.
  expect(
    p_method => 'nearest',
    p_procedure => 'jp_nearest.run',
    p_arguments => 'p_threshold => 5',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 3; 4, 6; 5, 7; 6, 50',
    p_labels => '1 1 1 2 2 0'
  );

  -- The tree is a chain of lengths 1, 1, 8, 1, 1, and only 8 is over 2.5 times the mean of the others.
  expect(
    p_method => 'mst',
    p_procedure => 'jp_mst.run',
    p_arguments => 'p_factor => 2.5',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 10; 5, 11; 6, 12',
    p_labels => '1 1 1 2 2 2'
  );

  -- Closest pairs give the centres 0.5, 4.5 and 20.5, of which the first two are nearer.
  expect(
    p_method => 'c2p',
    p_procedure => 'jp_c2p.run',
    p_arguments => 'p_clusters => 2, p_subclusters => 3',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 4; 4, 5; 5, 20; 6, 21',
    p_labels => '1 1 1 1 2 2'
  );

  -- Row 4 has similarities 0, 0.2 and 0.4 to the first three, whose mean is below the threshold of 0.5.
  expect(
    p_method => 'cast',
    p_procedure => 'jp_cast.run',
    p_arguments => 'p_radius => 5',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 5',
    p_labels => '1 1 1 0'
  );

  -- The edges are a chain of lengths 1, 1, 18, 1, 1. Their mean is 4.4, and the limit at the long one's ends is 7.5.
  expect(
    p_method => 'amoeba',
    p_procedure => 'jp_amoeba.run',
    p_arguments => 'p_levels => 1',
    p_columns => 'id number(9), x number, y number',
    p_rows => '1, 0, 0; 2, 1, 0; 3, 2, 0; 4, 20, 0; 5, 21, 0; 6, 22, 0',
    p_labels => '1 1 1 2 2 2'
  );

  -- Complete linkage joins 0 with 2 and 5 with 9. Single linkage would join 5 to the first two.
  expect(
    p_method => 'hierarchical',
    p_procedure => 'jp_hierarchical.run',
    p_arguments => q'[p_linkage => 'complete', p_clusters => 2]',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 2; 3, 5; 4, 9',
    p_labels => '1 1 2 2'
  );

  -- Shrunk halfway, the first cluster's nearer representative is at 1.5, so 5 is closer to 8.2 than to it.
  expect(
    p_method => 'cure',
    p_procedure => 'jp_cure.run',
    p_arguments => 'p_clusters => 2, p_shrink => 0.5',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 2; 3, 5; 4, 8.2',
    p_labels => '1 1 2 2'
  );

  -- The means 1 and 10.5 leave an SSE of 2.5, and any other split leaves more than 30.
  expect(
    p_method => 'kmeans',
    p_procedure => 'jp_kmeans.run',
    p_arguments => 'p_clusters => 2',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 10; 5, 11',
    p_labels => '1 1 1 2 2'
  );

  -- The centres settle near 1 and 10.5, and each row belongs most to the nearer.
  expect(
    p_method => 'fcm',
    p_procedure => 'jp_fcm.run',
    p_arguments => 'p_clusters => 2',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 2; 4, 10; 5, 11',
    p_labels => '1 1 1 2 2'
  );

  -- The levels of the closure are 0.9, 0.8 and 0.4, and the greatest jump is below 0.8.
  expect(
    p_method => 'afc',
    p_procedure => 'jp_afc.run',
    p_arguments => 'p_min_size => 1',
    p_columns => 'id number(9), x number',
    p_rows => '1, 0; 2, 1; 3, 3; 4, 9; 5, 10',
    p_labels => '1 1 1 2 2'
  );

  if l_faults > 0 then
    raise_application_error(-20094, 'a method gave a wrong answer: see FAILED above');
  end if;
end;
/
