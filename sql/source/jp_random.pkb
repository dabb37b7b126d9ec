create or replace package body jp_random as

  -- L'Ecuyer's combined generator (Communications of the ACM 31(6), 1988). Its products stay
  -- below 2^53, so they are exact as decimals and as doubles.
  c_first_modulus constant number := 2147483563;
  c_second_modulus constant number := 2147483399;

  type t_state is record (first_part number, second_part number);
  g_state t_state;

  function draw(p_state in out nocopy t_state) return number is
  begin
    p_state.first_part := mod(p_state.first_part * 40014, c_first_modulus);
    p_state.second_part := mod(p_state.second_part * 40692, c_second_modulus);
    return mod(p_state.first_part - p_state.second_part + c_first_modulus - 1, c_first_modulus - 1) + 1;
  end draw;

  function seeded(p_seed in number, p_stream in number) return t_state is
    l_state t_state;
    l_draw number;
  begin
    jp_error.check_whole('seed', p_seed, 0, jp_argument.c_most_seed);
    l_state.first_part := mod(nvl(p_seed, 0), c_first_modulus - 1) + 1;
    l_state.second_part := mod(p_stream, c_second_modulus - 1) + 1;
    -- Squaring breaks the straight line that would join the draws of seeds 1, 2 and 3.
    for i in 1 .. 4 loop
      l_draw := mod(draw(l_state), 67108859);
      l_state.first_part := mod(l_state.first_part + l_draw * l_draw, c_first_modulus - 1) + 1;
    end loop;
    return l_state;
  end seeded;

  procedure seed(p_seed in number) is
  begin
    g_state := seeded(p_seed, 0);
  end seed;

  function next_whole(p_most in pls_integer) return pls_integer is
  begin
    if g_state.first_part is null then
      seed(0);
    end if;
    return floor(to_binary_double(draw(g_state)) / 2147483563d * p_most) + 1;
  end next_whole;

  -- The modulus is a prime that leaves 2 when divided by 3, so cubing, like the linear steps, is one to one.
  function hash_sql(p_whole in varchar2, p_seed in number, p_stream in pls_integer default 0) return varchar2 is
    c_modulus constant varchar2(20) := ', ' || c_hash_range || ')';
    l_state t_state := seeded(p_seed, p_stream + 1);
    l_factor pls_integer := draw(l_state);
    l_shift pls_integer := draw(l_state);
    l_last_shift pls_integer := draw(l_state);
    l_mixed varchar2(4000) :=
      'mod(cast(' || p_whole || ' as number(18)) * ' || l_factor || ' + ' || l_shift || c_modulus;
  begin
    return 'mod(mod(' || l_mixed || ' * ' || l_mixed || c_modulus || ' * ' || l_mixed
      || ' + ' || l_last_shift || c_modulus;
  end hash_sql;

  function fraction_sql(p_whole in varchar2, p_seed in number, p_stream in pls_integer default 0) return varchar2 is
  begin
    return '((cast(' || hash_sql(p_whole, p_seed, p_stream) || ' as binary_double) + 0.5d) / ' || c_hash_range || 'd)';
  end fraction_sql;

  function sample_points(p_dataset in jp_dataset_data%rowtype, p_size in pls_integer, p_seed in number)
    return varchar2
  is
  begin
    return jp_rows.subset(p_dataset, 'sample', '
      select s.point_id
      from (
        select p.point_id, row_number() over (order by ' || hash_sql('p.point_id', p_seed) || ') as place
        from ' || p_dataset.points_table || ' p
      ) s
      where s.place <= ' || p_size);
  end sample_points;

end jp_random;
/
